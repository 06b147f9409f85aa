package cardref;

import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.MetadataUtils;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.concurrent.TimeUnit;

/** Where the referee is and how to call it, as the environment says. */
final class Referee {
  private static final long KEEP_ALIVE_SECONDS = 10;

  static {
    // Netty labels channels with a network card's address, and warns in a sandbox that has none.
    System.getProperties().putIfAbsent("io.netty.machineId", "00:00:00:00:00:00");
  }

  final String address = variable("CARDREF_ADDRESS");
  private final EventLoopGroup eventLoop =
      new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final NettyChannelBuilder builder;

  Referee() throws FatalException {
    String token = variable("CARDREF_TOKEN");
    if (address.isEmpty() || token.isEmpty()) {
      throw new FatalException(
          "CARDREF_ADDRESS or CARDREF_TOKEN is not set:"
              + " use `cardref match`, or get both from the organiser");
    }
    if (!token.matches("[ -~]*")) {
      throw new FatalException("CARDREF_TOKEN has a character that no token has: copy it again");
    }
    Metadata headers = new Metadata();
    headers.put(
        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    builder =
        locate(security())
            .eventLoopGroup(eventLoop)
            .directExecutor()
            .proxyDetector(target -> null)
            .disableRetry()
            .keepAliveTime(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(KEEP_ALIVE_SECONDS, TimeUnit.SECONDS)
            .intercept(MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  /** Makes a channel for one stream, so that gRPC's own back-off does not add to ours. */
  ManagedChannel dial() {
    return builder.build();
  }

  /** The thread that moves the bytes. It is free while the bot thinks. */
  EventLoopGroup eventLoop() {
    return eventLoop;
  }

  private NettyChannelBuilder locate(ChannelCredentials security) throws FatalException {
    if (address.startsWith("unix:/")) {
      var socket = UnixDomainSocketAddress.of(address.substring("unix:".length()));
      return NettyChannelBuilder.forAddress(socket, security)
          .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
          .withOption(ChannelOption.SO_KEEPALIVE, null)
          .overrideAuthority("localhost");
    }
    String remedy = "write host:port, tls://host:port or unix:/absolute/path";
    try {
      URI uri = new URI("//" + address.replaceFirst("^tls://", "")).parseServerAuthority();
      if (uri.getPort() > 0 && uri.getPort() <= 65535 && uri.getPath().isEmpty()) {
        return NettyChannelBuilder.forAddress(uri.getHost(), uri.getPort(), security)
            .channelType(NioSocketChannel.class);
      }
    } catch (URISyntaxException error) {
      if (address.contains("_")) {
        remedy = "grpc-java takes no host name with an underscore, so write the IP address";
      }
    }
    throw new FatalException("CARDREF_ADDRESS is \"%s\": %s".formatted(address, remedy));
  }

  private ChannelCredentials security() throws FatalException {
    String ca = variable("CARDREF_CA");
    if (ca.isEmpty()) {
      return address.startsWith("tls://")
          ? TlsChannelCredentials.create()
          : InsecureChannelCredentials.create();
    }
    try {
      byte[] pem = Files.readAllBytes(Path.of(ca));
      CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(pem));
      return TlsChannelCredentials.newBuilder().trustManager(new ByteArrayInputStream(pem)).build();
    } catch (IOException | CertificateException error) {
      throw new FatalException(
          "no certificate to trust (%s): set CARDREF_CA to the path of a PEM certificate"
              .formatted(error));
    }
  }

  private static String variable(String name) {
    return System.getenv().getOrDefault(name, "");
  }
}
