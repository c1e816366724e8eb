<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN"
        "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!-- The layers of docs/architecture.md. Each package may import only those that stand before it here. -->
<import-control pkg="io.pqhttp">
  <allow class="(?!io\.pqhttp\.).*" regex="true"/>

  <!-- The public package has the two ends: the builders and clients may import anything, and the value types only the base. -->
  <allow pkg="io\.pqhttp\.internal\.(base|jni)" regex="true" local-only="true"/>
  <file name="Pq(Async)?Http(Client|Service)|PqClientBuilder|PqRuntime" regex="true">
    <allow pkg="io.pqhttp.internal"/>
  </file>
  <subpackage name="sftp">
    <allow pkg="io.pqhttp"/>
  </subpackage>
  <subpackage name="cli">
    <allow pkg="io.pqhttp" exact-match="true"/>
    <allow pkg="io.pqhttp.internal.probe"/>
    <allow pkg="io.pqhttp.internal.audit"/>
  </subpackage>

  <subpackage name="internal">
    <disallow class="io\.pqhttp\.(Pq(Async)?Http(Client|Service)|PqClientBuilder|PqRuntime)" regex="true"/>
    <allow pkg="io.pqhttp" exact-match="true"/>
    <allow pkg="io.pqhttp.TlsCipherPreference"/>

    <!-- Base: no policy -->
    <subpackage name="base">
      <disallow pkg="io.pqhttp" exact-match="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base)" regex="true"/>
    </subpackage>
    <subpackage name="io">
      <disallow pkg="io.pqhttp" exact-match="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|io)" regex="true"/>
    </subpackage>
    <subpackage name="jni">
      <disallow pkg="io.pqhttp" exact-match="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni)" regex="true"/>
    </subpackage>

    <!-- Services: threads and time; origins, DNS and proxies; the inventory and JFR; trust, identity and policy -->
    <subpackage name="loop">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop)" regex="true"/>
    </subpackage>
    <subpackage name="net">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net)" regex="true"/>
    </subpackage>
    <subpackage name="audit">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit)" regex="true"/>
    </subpackage>
    <subpackage name="tls">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls)" regex="true"/>
    </subpackage>

    <!-- Transport: immutable settings; a channel on a loop -->
    <subpackage name="settings">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings)" regex="true"/>
    </subpackage>
    <subpackage name="transport">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport)" regex="true"/>
    </subpackage>

    <!-- Exchanges: one request's life; slots -->
    <subpackage name="exchange">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange)" regex="true"/>
    </subpackage>
    <subpackage name="pool">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool)" regex="true"/>
    </subpackage>

    <!-- Protocols -->
    <subpackage name="http1">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1)" regex="true"/>
    </subpackage>
    <subpackage name="multiplex">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1|multiplex)" regex="true"/>
    </subpackage>
    <subpackage name="http2">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1|multiplex|http2)" regex="true"/>
    </subpackage>
    <subpackage name="http3">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1|multiplex|http2|http3)" regex="true"/>
    </subpackage>

    <!-- The portable engine: NIO, bctls and Netty's HTTP/2 codec behind the interfaces of io -->
    <subpackage name="portable">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|tls|portable)" regex="true"/>
    </subpackage>

    <!-- Connecting -->
    <subpackage name="connect">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1|multiplex|http2|http3|portable|connect)" regex="true"/>
    </subpackage>

    <!-- Client: puts the parts together -->
    <subpackage name="client">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1|multiplex|http2|http3|portable|connect|client)" regex="true"/>
    </subpackage>

    <!-- Entry -->
    <subpackage name="async">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1|multiplex|http2|http3|portable|connect|client|async)" regex="true"/>
    </subpackage>
    <subpackage name="sync">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1|multiplex|http2|http3|portable|connect|client|async|sync)" regex="true"/>
    </subpackage>
    <subpackage name="config">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1|multiplex|http2|http3|portable|connect|client|async|sync|config)" regex="true"/>
    </subpackage>
    <subpackage name="intercept">
      <allow pkg="io\.pqhttp\.internal\.(base|net|audit|config|intercept)" regex="true"/>
    </subpackage>
    <subpackage name="ssh">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1|multiplex|http2|http3|portable|connect|client|async|sync|config|ssh)" regex="true"/>
    </subpackage>
    <subpackage name="crt">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1|multiplex|http2|http3|portable|connect|client|async|sync|config|ssh|crt)" regex="true"/>
    </subpackage>
    <subpackage name="probe">
      <allow pkg="io\.pqhttp\.internal\.(base|io|jni|loop|net|audit|tls|settings|transport|exchange|pool|http1|multiplex|http2|http3|portable|connect|client|async|sync|config|ssh|crt|probe)" regex="true"/>
    </subpackage>
  </subpackage>
</import-control>
