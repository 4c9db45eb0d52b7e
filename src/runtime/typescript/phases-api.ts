import type { WaitOptions, WatchOptions } from "./api.js";

export interface ReadablePhase<Name extends string = string> {
  read(): Promise<Name>;
  /** Each new phase. A slow consumer gets the latest, and skips the others. */
  watch(options?: Omit<WatchOptions, "allowPartial">): AsyncIterableIterator<Name>;
  /** The first phase that is this one, is among these, or fits, starting with the present one. */
  waitFor(
    wanted: Name | readonly Name[] | ((phase: Name) => unknown),
    options?: Omit<WaitOptions, "allowPartial">,
  ): Promise<Name>;
}

/** `Target` is the phases that this agent may move to from somewhere. */
export interface Phase<Name extends string = string, Target extends Name = Name> extends ReadablePhase<Name> {
  /** With `from`, only if that is still the phase. Gives the new phase. */
  to(phase: Target, options?: { note?: string | undefined; from?: Name | undefined }): Promise<Name>;
  /** The phases that this agent may move to now. */
  moves(): Promise<Target[]>;
}
