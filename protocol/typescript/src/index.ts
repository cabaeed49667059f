export { connect } from "./client.js";
export type { Approve, CallOptions, Client, ConnectOptions } from "./client.js";
export { DaemonExitedError, RequestError } from "./connection.js";
export type * from "./protocol.js";
