package io.pqhttp.internal.connect;

import io.pqhttp.internal.net.AddressRace;
import io.pqhttp.internal.net.Addresses;
import io.pqhttp.internal.net.Step;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** From a host name to a connection with one of its addresses: the lookup, and then the race. */
final class Dial<A extends Step> implements Step {
    private final String description;
    private final Addresses addresses;
    private final AddressRace.Dialer<A> dialer;
    private final Lookup lookup;
    private @Nullable AddressRace<A> race;

    /** {@code description} names the peer in the message of a failure. */
    Dial(Opening opening, String host, String description, Addresses addresses, AddressRace.Dialer<A> dialer) {
        this.description = description;
        this.addresses = addresses;
        this.dialer = dialer;
        lookup = new Lookup(opening, host, addresses);
    }

    @Override
    public boolean advance(long now) throws IOException {
        if (race == null && lookup.advance(now)) {
            race = new AddressRace<>(description, addresses, lookup.addresses(now), dialer);
        }
        return race != null && race.advance(now);
    }

    /** Once the lookup is over. */
    AddressRace<A> race() {
        return Objects.requireNonNull(race);
    }

    @Override
    public long deadline() {
        return race == null ? lookup.deadline() : race.deadline();
    }

    @Override
    public void abandon() {
        if (race == null) {
            lookup.abandon();
        } else {
            race.abandon();
        }
    }
}
