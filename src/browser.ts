import { type Library, libraryOn } from "./library/library";
import { PLAIN_HOST } from "./library/plain-host";

export * from "./library/api";
export const { verify, simulate, parse, stats }: Library = libraryOn(PLAIN_HOST);
