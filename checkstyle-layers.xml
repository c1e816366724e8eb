<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN"
        "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!-- The layers of docs/architecture.md. A package that is not listed here may import none of ours. -->
<import-control pkg="(io\.)?pqhttp" regex="true">
  <allow class="(?!(io\.)?pqhttp\.).*" regex="true"/>

  <!-- The public package has both ends: the builders and clients may import anything, and the value types little. -->
  <allow class="io\.pqhttp\.internal\.(policy\.KeyExchanges|engine\.Offers|net\.AmbientProxy)" regex="true" local-only="true"/>
  <file name="Pq(Async)?Http(Client|Service)|PqClientBuilder|PqRuntime" regex="true">
    <allow pkg="io.pqhttp.internal"/>
    <allow pkg="pqhttp.sdk"/>
  </file>
  <subpackage name="sftp">
    <allow pkg="(io\.)?pqhttp" regex="true"/>
  </subpackage>
  <subpackage name="sdk">
    <allow pkg="io\.pqhttp\.internal\.(base|origin|policy)" regex="true"/>
  </subpackage>
  <!-- The agent's entry point is on the program's class path, and its core runs where there is no SDK. -->
  <subpackage name="agent">
    <disallow pkg="software.amazon" local-only="true"/>
    <subpackage name="core">
      <disallow pkg="software.amazon"/>
      <allow class="io\.pqhttp\.(NotPostQuantumException|agent\.JarLoader)" regex="true"/>
      <allow pkg="io\.pqhttp\.(agent\.core|internal\.(base|origin|policy))" regex="true"/>
    </subpackage>
    <subpackage name="sdk">
      <allow pkg="io.pqhttp" exact-match="true"/>
      <allow class="pqhttp.sdk.ClientNames"/>
      <allow pkg="io\.pqhttp\.(agent\.core|internal\.(origin|policy))" regex="true"/>
    </subpackage>
  </subpackage>
  <subpackage name="cli">
    <allow pkg="io.pqhttp" exact-match="true"/>
    <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|probe)" regex="true"/>
    <allow class="io\.pqhttp\.internal\.(config\.Engines|engine\.Feature|net\.AmbientProxy|trust\.TrustStores)" regex="true"/>
  </subpackage>

  <subpackage name="internal">
    <disallow class="io\.pqhttp\.(Pq(Async)?Http(Client|Service)|PqClientBuilder|PqRuntime)" regex="true"/>
    <allow pkg="io.pqhttp" exact-match="true"/>

    <!-- These three have to work where there is no SDK. -->
    <subpackage name="base">
      <disallow pkg="software.amazon"/>
      <disallow pkg="io.pqhttp" exact-match="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base)" regex="true"/>
    </subpackage>
    <subpackage name="origin">
      <disallow pkg="software.amazon"/>
      <disallow pkg="io.pqhttp" exact-match="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin)" regex="true"/>
    </subpackage>
    <subpackage name="policy">
      <disallow pkg="software.amazon"/>
      <allow class="io.pqhttp.NotPostQuantumException"/>
      <disallow pkg="io.pqhttp" exact-match="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy)" regex="true"/>
    </subpackage>

    <subpackage name="trust">
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust)" regex="true"/>
    </subpackage>
    <subpackage name="engine">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine)" regex="true"/>
    </subpackage>

    <!-- From here on, only the choice of an engine names one, and QUIC and SSH the native parts that they wrap. -->
    <subpackage name="loop">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop)" regex="true"/>
    </subpackage>
    <subpackage name="net">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net)" regex="true"/>
    </subpackage>
    <subpackage name="settings">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings)" regex="true"/>
    </subpackage>
    <subpackage name="transport">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport)" regex="true"/>
    </subpackage>
    <subpackage name="exchange">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange)" regex="true"/>
    </subpackage>
    <subpackage name="pool">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool)" regex="true"/>
    </subpackage>
    <subpackage name="http1">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool|http1)" regex="true"/>
    </subpackage>
    <subpackage name="multiplex">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool|http1|multiplex)" regex="true"/>
    </subpackage>
    <subpackage name="http2">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool|http1|multiplex|http2)" regex="true"/>
    </subpackage>
    <subpackage name="http3">
      <allow class="io\.pqhttp\.internal\.engine\.jni\.(QuicSession|Status|Huffman|NativeException)" regex="true"/>
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool|http1|multiplex|http2|http3)" regex="true"/>
    </subpackage>
    <subpackage name="connect">
      <allow class="io\.pqhttp\.internal\.engine\.jni\.QuicSession" regex="true"/>
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool|http1|multiplex|http2|http3|connect)" regex="true"/>
    </subpackage>
    <subpackage name="client">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool|http1|multiplex|http2|http3|connect|client)" regex="true"/>
    </subpackage>
    <subpackage name="async">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool|http1|multiplex|http2|http3|connect|client|async)" regex="true"/>
    </subpackage>
    <subpackage name="sync">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool|http1|multiplex|http2|http3|connect|client|async|sync)" regex="true"/>
    </subpackage>
    <subpackage name="config">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool|http1|multiplex|http2|http3|connect|client|async|sync|config)" regex="true"/>
      <file name="Engines">
        <allow pkg="io.pqhttp.internal.engine"/>
      </file>
    </subpackage>
    <subpackage name="ssh">
      <allow class="io\.pqhttp\.internal\.engine\.jni\.Kem" regex="true"/>
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool|http1|multiplex|http2|http3|connect|client|async|sync|config|ssh)" regex="true"/>
    </subpackage>
    <subpackage name="probe">
      <disallow pkg="io\.pqhttp\.internal\.engine\.(jni|portable)" regex="true"/>
      <allow pkg="io\.pqhttp\.internal\.(base|origin|policy|trust|engine|loop|net|settings|transport|exchange|pool|http1|multiplex|http2|http3|connect|client|async|sync|config|ssh|probe)" regex="true"/>
    </subpackage>
  </subpackage>
</import-control>
