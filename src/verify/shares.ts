/**
 * How much time the rivals of a portfolio earn. A rival is judged by its forecast: the time that the leader would need
 * just to list the states which the rival has shown to be reachable. All times are in milliseconds.
 */

import type { Prospect } from "../engines/engine";

/** A search is large once it has stored this many states and lasted this long. Starting a rival takes a seventh of that. */
const LARGE = { states: 10_000, time: 700 };
/** The rivals' part of all cores for as long as the leader is known to need, and so about the most that they cost it. */
const RIVAL_SHARE = { ofOne: 0.12, ofSeveral: 0.08 };
/** With a core to spare, a rival gets this much at once: enough to start, and to show where it is far ahead. */
const TRIAL = 230;
/** The trial goes on, up to this, until the rival has begun to count. It is given only so far ahead. */
const LONG_TRIAL = { most: 1000, ahead: 150 };
/** On one core a rival gets at most this much. Reductions make its forecast less sure: the leader may skip more states. */
const MOST_OF_ONE_CORE = { reduced: 1 / 2, unreduced: 7 / 8 };
/** Saturation finds most states in its last moments. So a rival keeps up while it is at most this many times slower. */
const TOLERATED_LAG = 8;
/** It has a core to itself, which can cost the leader nearly half its speed, while it is at most this many times slower. */
const LAG_FOR_A_CORE = 2;
/** One that is this many times slower, after so long, is plainly losing. */
const LOSING = { lag: 100, time: 2000 };
/** When the leader is out of memory, a rival gets a last chance. Without a time limit, even a good one must end. */
const OVERTIME = { least: 1000, most: 30_000, timesLeader: 3 };

/** A rival that counts no states gets this much at the leader's pace, or on one core at half of it, and then its share. Most proofs take far less. */
const UNJUDGED_TIME = 20_000;
/** It goes first for as long as loading a solver and an easy proof take, and then gets so many turns to another's one. */
const UNJUDGED_LEAD = { time: 1500, turns: 4 };
/** It joins after this much of the leader's time. Judging the prospect takes a twentieth of the first. */
const START = { good: 1500, slight: 8000 };

export interface RivalRecord {
  /** Only for one that counts no states. */
  readonly prospect?: Prospect;
  /** What it has been given. */
  time: number;
  /** The most that it has shown to be reachable. */
  states: number;
}

export class Shares {
  /** Whether a search of the leader's has proved large. */
  isLarge = false;
  private readonly started: number;
  private waited = 0;
  private smallFor = 0;
  /** The leader's best, in states per millisecond. */
  private rate = 1;

  constructor(private readonly now: () => number = Date.now) {
    this.started = now();
  }

  noteLeader(states: number, time: number): void {
    if (!this.isLarge) this.smallFor = this.leaderTime;
    this.isLarge ||= states >= LARGE.states && time >= LARGE.time;
    if (time > 0) this.rate = Math.max(this.rate, states / time);
  }

  /** Whether the leader has run long enough to ask what the engines that count no states could do. */
  get isLong(): boolean {
    return this.leaderTime >= START.good;
  }

  /** The leader stood still for a rival. */
  noteWait(time: number): void {
    this.waited += time;
  }

  /** The rival with the least gets the next turn. */
  priority({ time, prospect }: RivalRecord): number {
    return prospect ? (time - UNJUDGED_LEAD.time) / UNJUDGED_LEAD.turns : time;
  }

  keepsUp(rival: RivalRecord): boolean {
    if (rival.prospect === "good") return rival.time < UNJUDGED_TIME;
    return TOLERATED_LAG * this.forecast(rival) > rival.time;
  }

  /** An engine that counts no states is not judged by them. */
  isPlainlyLosing(rival: RivalRecord): boolean {
    return rival.states > 0 && rival.time > LOSING.time && LOSING.lag * this.forecast(rival) < rival.time;
  }

  /** The time that the rival may have had by now. */
  earned(rival: RivalRecord, { cores, rivals, reduce }: { cores: number; rivals: number; reduce: boolean }): number {
    const { leaderTime } = this;
    const forecast = this.forecast(rival);
    const share =
      ((cores > 1 ? RIVAL_SHARE.ofSeveral * cores : RIVAL_SHARE.ofOne) * Math.max(leaderTime, forecast)) / rivals;
    if (rival.prospect) {
      const since = leaderTime - (rival.prospect === "good" ? START.good : START.slight);
      return since < 0 ? 0 : Math.max(share, Math.min(cores > 1 ? since + TRIAL : since / 2, UNJUDGED_TIME));
    }
    const trial = rival.states === 0 ? leaderTime - this.smallFor + LONG_TRIAL.ahead : 0;
    if (cores > 1) return Math.max(TRIAL, Math.min(trial, LONG_TRIAL.most), share, LAG_FOR_A_CORE * forecast);
    const most = MOST_OF_ONE_CORE[reduce ? "reduced" : "unreduced"];
    return Math.min(share, (leaderTime * most) / (1 - most) / rivals);
  }

  /** For when the leader has stopped: gives the further time that a rival has earned. */
  overtime(hasTimeLimit: boolean): (rival: RivalRecord) => number {
    const { leaderTime } = this;
    const most = hasTimeLimit ? Infinity : OVERTIME.most + OVERTIME.timesLeader * leaderTime;
    const due = (rival: RivalRecord): number =>
      rival.prospect ? UNJUDGED_TIME - rival.time : TOLERATED_LAG * this.forecast(rival);
    return (rival) => OVERTIME.least + Math.max(RIVAL_SHARE.ofOne * leaderTime, Math.min(due(rival), most));
  }

  private get leaderTime(): number {
    return this.now() - this.started - this.waited;
  }

  private forecast({ states }: RivalRecord): number {
    return states / this.rate;
  }
}
