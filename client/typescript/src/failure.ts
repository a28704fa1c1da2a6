import type { Refusal } from "./protocol.js";

export type FailureCode = "no_connection" | "refused" | "bad_data" | "history_changed";

/** Why a client could not go on. */
export class Failure extends Error {
  override readonly name = "Failure";

  constructor(
    readonly code: FailureCode,
    message: string,
    readonly refusal?: Refusal,
  ) {
    super(message);
  }
}

export function badData(what: string): Failure {
  return new Failure("bad_data", `the server sent ${what}`);
}
