package io.pqhttp.jmh.shared;

import java.io.IOException;
import java.security.GeneralSecurityException;

/** The top command, as an experiment sees it. It knows the target directory and whether the run is a quick one. */
public interface LabSource {
    Lab openLab() throws IOException, GeneralSecurityException;
}
