/** Where the referee is and how to call it, as the environment says. */

import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { checkServerIdentity } from "node:tls";
import {
  type ChannelCredentials,
  type ChannelOptions,
  Client,
  type ClientDuplexStream,
  credentials,
  Metadata,
} from "@grpc/grpc-js";
import { type PlayRequest, RefereeServiceService } from "./generated/cardref/v1/referee.js";

/** Responses stay bytes until they reach the worker. */
export type Stream = ClientDuplexStream<PlayRequest, Buffer>;

const KEEP_ALIVE_MS = 10_000;

export class Referee {
  readonly address = process.env.CARDREF_ADDRESS ?? "";
  readonly #target: string;
  readonly #security: ChannelCredentials = credentials.createInsecure();
  readonly #metadata = new Metadata();
  readonly #options: ChannelOptions = {
    "grpc.enable_http_proxy": 0,
    "grpc.keepalive_time_ms": KEEP_ALIVE_MS,
    "grpc.keepalive_timeout_ms": KEEP_ALIVE_MS,
    "grpc.service_config_disable_resolution": 1,
    // A connection for each stream, so that gRPC's own back-off does not add to ours.
    "grpc.use_local_subchannel_pool": 1,
  };

  constructor() {
    const { CARDREF_TOKEN: token = "", CARDREF_CA: ca } = process.env;
    if (!this.address || !token) {
      throw new Error(
        "CARDREF_ADDRESS or CARDREF_TOKEN is not set: use `cardref match`, or get both from the organiser",
      );
    }
    if (/[^ -~]/.test(token)) {
      throw new Error("CARDREF_TOKEN has a character that no token has: copy it again");
    }
    this.#metadata.set("authorization", `Bearer ${token}`);

    const unix = this.address.startsWith("unix:/");
    const hostPort = this.address.replace(/^tls:\/\//, "");
    const [, host, port] = /^\[?([^/]+?)\]?:(\d+)$/.exec(unix ? "localhost:0" : hostPort) ?? [];
    if (!host || Number(port) > 65535) {
      throw new Error(
        `CARDREF_ADDRESS is "${this.address}": write host:port, tls://host:port or unix:/absolute/path`,
      );
    }
    this.#target = unix ? this.address : `dns:${hostPort}`;

    if (ca || hostPort !== this.address) {
      // TLS allows no IP address as the server's name, so that is checked without being sent.
      this.#options["grpc.ssl_target_name_override"] = isIP(host) ? "localhost" : host;
      this.#security = credentials.createSsl(ca ? readCertificate(ca) : null, null, null, {
        checkServerIdentity: (_name, certificate) => checkServerIdentity(host, certificate),
      });
    }
  }

  open(): Stream {
    const client = new Client(this.#target, this.#security, this.#options);
    const { path, requestSerialize } = RefereeServiceService.play;
    return client
      .makeBidiStreamRequest(path, requestSerialize, (bytes) => bytes, this.#metadata)
      .on("status", () => client.close());
  }
}

function readCertificate(path: string): Buffer {
  try {
    const pem = readFileSync(path);
    new X509Certificate(pem);
    return pem;
  } catch (error) {
    throw new Error(
      `no certificate to trust (${error}): set CARDREF_CA to the path of a PEM certificate`,
    );
  }
}
