import type { Timer } from "./platform.js";

const MAX_SILENCE_MS = 15_000;
const MAX_INTERVAL_MS = 1000;
const MIN_INTERVAL_MS = 20;

/**
 * Says when to ping, and when the server has been silent for too long.
 *
 * In a hidden tab, Chromium runs a timer that a chain of timers has set only once a minute, and the server would
 * drop the client. It runs any other once a second. So a message sets the timer anew, and beats itself if one is due.
 */
export class Heartbeat {
  private readonly silenceMs: number;
  private readonly intervalMs: number;
  private timer?: Timer;
  private dueMs = 0;
  private silentBeats = 0;

  constructor(
    idleTimeoutMs: number,
    private readonly listener: { ping(): void; silent(): void },
  ) {
    this.silenceMs = Math.min(idleTimeoutMs || MAX_SILENCE_MS, MAX_SILENCE_MS);
    this.intervalMs = Math.max(MIN_INTERVAL_MS, Math.min(this.silenceMs / 4, MAX_INTERVAL_MS));
    this.beatIn(this.intervalMs);
  }

  heard(): void {
    const leftMs = this.dueMs - performance.now();
    const wasSetByBeat = this.silentBeats > 0;
    this.silentBeats = 0;
    if (leftMs <= 0) this.beat();
    else if (wasSetByBeat) this.beatIn(leftMs);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private beat(): void {
    // Beats are counted, and not time, so that a pause of this process is not blamed on the server.
    if (this.silentBeats++ * this.intervalMs >= this.silenceMs) return this.listener.silent();
    this.beatIn(this.intervalMs);
    this.listener.ping();
  }

  private beatIn(delayMs: number): void {
    this.stop();
    this.dueMs = performance.now() + delayMs;
    this.timer = setTimeout(() => this.beat(), delayMs);
  }
}
