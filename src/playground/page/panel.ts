import { type SourceHost, Viewer } from "../../report/html/page/viewer/viewer";
import type { Trace } from "../../trace/trace";
import type { Editor } from "./editor";

/** What stands beside the editor: a verification or a simulation of one version of the text. */
export abstract class Panel {
  abstract readonly root: HTMLElement;
  /** The editor has another text or other options by now. */
  isStale = false;
  protected viewer: Viewer | undefined;

  constructor(protected readonly editor: Editor) {}

  /** Whether the key meant something. */
  press(event: KeyboardEvent): boolean {
    return this.viewer?.press(event) ?? false;
  }

  /** Takes its marks out of the editor. What it has found can still be read. */
  retire(): void {
    this.isStale = true;
    this.editor.showStep();
    this.editor.dim([]);
  }

  close(): void {
    this.retire();
    this.viewer?.close();
  }

  /** The viewer of `--html`, with the editor for its source pane. It is to be opened once it is in the page. */
  protected replaceViewer(trace: Trace | undefined): Viewer | undefined {
    this.viewer?.close();
    const { editor } = this;
    const host: SourceHost = {
      stateSlot: editor.stateSlot,
      show: (place, receiver) => void (this.isStale || editor.showStep(place.line, receiver?.line)),
    };
    editor.showStep();
    this.viewer = trace && new Viewer(trace, "", [], host);
    return this.viewer;
  }
}
