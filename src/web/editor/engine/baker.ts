// A worker that does one job at a time. A page from disk cannot share memory with a worker, so it cannot tell a running
// job to stop. It ends the worker instead, and starts another from the module that is compiled already.
import { find } from "#page/dom.js";
import { decodeBase64 } from "#page/voxels.js";
import type { Jobs, Reply } from "./jobs.ts";

const embedded = (id: string): string => find(document, `[id="${id}"]`, HTMLScriptElement).text;
const script = URL.createObjectURL(new Blob([embedded("worker.txt")], { type: "text/javascript" }));
export const compiling = WebAssembly.compile(decodeBase64(embedded("engine.wasm")));

export class Baker {
  private worker: Worker | undefined;
  private abandon: (() => void) | undefined;

  /** Gives undefined if the job was cancelled, which a newer job does too. Rejects if the engine itself fails. */
  run<Name extends keyof Jobs>(
    job: Name,
    args: Parameters<Jobs[Name]>,
    onProgress?: (done: number) => void,
  ): Promise<ReturnType<Jobs[Name]> | undefined> {
    this.cancel();
    return new Promise((resolve, reject) => {
      const abandon = (): void => resolve(undefined);
      const fail = (reason: unknown): void => {
        reject(reason instanceof Error ? reason : new Error(String(reason)));
        if (this.abandon === abandon) this.cancel();
      };
      const receive = ({ data }: MessageEvent<Reply>): void => {
        if (this.abandon !== abandon) return;
        if ("progress" in data) return onProgress?.(data.progress);
        if ("failure" in data) return fail(data.failure);
        this.abandon = undefined;
        resolve(data.result as ReturnType<Jobs[Name]>);
      };
      const send = (worker: Worker): void => {
        worker.onmessage = receive;
        worker.onerror = () => fail("the worker did not start");
        worker.postMessage({ job, args });
      };
      this.abandon = abandon;
      // At once, so that the worker bakes while the page redraws its panels.
      if (this.worker) return send(this.worker);
      compiling.then((module) => this.abandon === abandon && send(this.start(module))).catch(fail);
    });
  }

  cancel(): void {
    if (this.abandon) this.close();
  }

  /** Also gives back the worker's memory. A later job starts a new one. */
  close(): void {
    this.abandon?.();
    this.worker?.terminate();
    this.worker = this.abandon = undefined;
  }

  private start(module: WebAssembly.Module): Worker {
    this.worker = new Worker(script);
    this.worker.postMessage(module);
    return this.worker;
  }
}
