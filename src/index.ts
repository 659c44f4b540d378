import { type Library, libraryOn } from "./library/library";
import { NODE_HOST } from "./node/host";

export * from "./library/api";
export const { verify, simulate, parse, stats }: Library = libraryOn(NODE_HOST);
