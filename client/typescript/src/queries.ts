import { badData } from "./failure.js";
import type { Request } from "./frames.js";
import type { UnitOptions } from "./protocol.js";

/** Pairs questions about a unit's options with their answers, which come in the same order. */
export class OptionsQueries {
  private readonly waiting: ((options: UnitOptions | undefined) => void)[] = [];

  constructor(private readonly send: (request: Request) => void) {}

  ask(unit: number): Promise<UnitOptions | undefined> {
    this.send({ case: "options", value: { unit } });
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  take(options: UnitOptions): void {
    const resolve = this.waiting.shift();
    if (!resolve) throw badData("options that nobody asked for");
    resolve(options.tryAgain ? undefined : options);
  }

  disconnected(): void {
    for (const resolve of this.waiting.splice(0)) resolve(undefined);
  }
}
