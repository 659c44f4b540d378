// The body of each of the page's workers. scripts/editor-bundles.mjs puts it into the page.
import { verify } from "../browser";
import { type JobOrder, jobServer } from "../editor/job";
import { Services } from "./services";

export interface Call {
  readonly kind: "call";
  readonly method: keyof Services;
  readonly parameters: unknown[];
}

/** Calls are answered in their order. */
export type Answer = { readonly result: unknown } | { readonly error: string };

const services = new Services();
const serveJob = jobServer(verify, (news) => postMessage(news));

function answer({ method, parameters }: Call): Answer {
  try {
    return { result: Reflect.apply(services[method], services, parameters) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : `${error}` };
  }
}

addEventListener("message", ({ data }: MessageEvent<Call | JobOrder>) =>
  data.kind === "call" ? postMessage(answer(data)) : serveJob(data),
);
