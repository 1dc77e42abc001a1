// The WebAssembly module, behind the jobs of jobs.ts. src/web/engine/engine.h declares the other side.
import { normalize, textOf } from "../document/project.ts";
import type { Project } from "../document/project.ts";
import type { Tree } from "../document/tree.ts";
import { isError, volumeKey, voxelsOf } from "./jobs.ts";
import type { Allowance, Info, Jobs, Message, Report, Subject, WrittenFile } from "./jobs.ts";
import { unpack } from "./samples.ts";
import { choosePortion, draftOfSlice } from "./sizes.ts";
import type { Portion } from "./sizes.ts";

type Pointer = number;

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  allocate(bytes: number): Pointer;
  release(memory: Pointer): void;
  open(path: Pointer, text: Pointer, setting: Pointer): Pointer;
  close(preset: Pointer): void;
  bake(preset: Pointer, field: Pointer, first: number, count: number): number;
  startDraft(): number;
  describe(path: Pointer, text: Pointer): void;
  checkOutputs(preset: Pointer): void;
  write(preset: Pointer): number;
  hasOption(path: Pointer, key: Pointer): number;
}

/** What the module tells while a preset is open. */
interface Told extends Report {
  files: WrittenFile[];
}

/** What a bake finds at another size holds for the preset's own size only if it is one of these. */
const WARNINGS_AT_ANY_SIZE = ["", "clipping", "flat", "same-channels"];

const nothingTold = (): Told => ({ messages: [], info: undefined, presets: [], missingVolumes: [], files: [] });

export class Engine implements Jobs {
  private readonly wasm: Exports;
  private subject: Subject | undefined;
  private told = nothingTold();
  private allocated: Pointer[] = [];

  constructor(module: WebAssembly.Module, progress: (done: number) => void) {
    // libc names a few calls of the system, and makes them only to report a failed assertion.
    const system = new Proxy(
      {},
      {
        get: () => () => {
          throw new Error("the engine failed a check of its own");
        },
      },
    );
    const page = { ...this.callbacks(), progress };
    this.wasm = new WebAssembly.Instance(module, { page, wasi_snapshot_preview1: system })
      .exports as unknown as Exports;
    this.wasm._initialize();
  }

  bake(subject: Subject, allowance: Allowance): ReturnType<Jobs["bake"]> {
    const start = performance.now();
    const report = this.withPreset(subject, "", () => undefined);
    if (!report.info) return { ...report, baked: undefined };
    const { size, slice, voxels: work } = this.choose(subject, report.info.size, allowance);
    const whole = voxelsOf(size) === voxelsOf(report.info.size);
    const { messages, info, files, missingVolumes } = this.withPreset(
      subject,
      whole ? "" : `size=${size.join()}`,
      (preset) => {
        this.told.messages = [];
        this.wasm.bake(preset, this.string(subject.field), slice ?? 0, slice === undefined ? 0 : 1);
      },
    );
    const holds = ({ warning }: Message): boolean =>
      warning === "" || (missingVolumes.length === 0 && (whole || WARNINGS_AT_ANY_SIZE.includes(warning)));
    report.messages.push(...messages.filter(holds));
    if (!info || files.length === 0 || messages.some(isError)) return { ...report, missingVolumes, baked: undefined };
    const voxels = unpack(files[0].bytes, info, report.info.size);
    return {
      ...report,
      missingVolumes,
      baked: {
        ...voxels,
        isSlice: slice !== undefined,
        voxels: work,
        milliseconds: performance.now() - start,
      },
    };
  }

  /** One slice is shown at its true time and with more detail, if a glance at the whole finds all else that it needs. */
  private choose(subject: Subject, full: number[], allowance: Allowance): Portion & { voxels: number } {
    const portion = choosePortion(full, allowance);
    if (portion.slice === undefined) return { ...portion, voxels: voxelsOf(portion.size) };
    const { glance, draft } = draftOfSlice(full, allowance);
    this.withPreset(subject, `size=${glance.join()}`, (preset) =>
      this.wasm.bake(preset, this.string(subject.field), 0, 0),
    );
    return { ...(this.wasm.startDraft() ? draft : portion), voxels: voxelsOf(portion.size) };
  }

  describe(project: Project): Tree | undefined {
    const { files } = this.withText({ project, volumes: new Map(), field: "" }, (path, text) =>
      this.wasm.describe(path, text),
    );
    return files.length > 0 ? (JSON.parse(new TextDecoder().decode(files[0].bytes)) as Tree) : undefined;
  }

  /** What would keep the program from baking the preset and its outputs. */
  check(project: Project): Message[] {
    const subject = { project, volumes: new Map(), field: "" };
    return this.withPreset(subject, "", (preset) => this.wasm.checkOutputs(preset)).messages.filter(isError);
  }

  write(subject: Subject, output: string): ReturnType<Jobs["write"]> {
    return this.withPreset(subject, `outputs=[${output}]`, (preset) => this.wasm.write(preset));
  }

  optionsOf(path: string, keys: string[]): string[] {
    const options = keys.filter((key) => this.wasm.hasOption(this.string(path), this.string(key)));
    this.releaseAll();
    return options;
  }

  /** Calls `use` if the preset is valid. */
  private withPreset(subject: Subject, setting: string, use: (preset: Pointer) => unknown): Told {
    return this.withText(subject, (path, text) => {
      const preset = this.wasm.open(path, text, this.string(setting));
      if (this.told.info) use(preset);
      this.wasm.close(preset);
    });
  }

  private withText(subject: Subject, use: (path: Pointer, text: Pointer) => unknown): Told {
    const { project } = subject;
    this.subject = subject;
    this.told = { ...nothingTold(), presets: [project.root] };
    // The engine's text would end at a zero. It refuses any other control character, as it should this one.
    const text = this.copy(new TextEncoder().encode(textOf(project, project.root).replaceAll("\0", "\x01")));
    use(this.string(project.root), text);
    this.releaseAll();
    return this.told;
  }

  private callbacks(): WebAssembly.ModuleImports {
    const note = (list: string[], item: string): unknown => list.includes(item) || list.push(item);
    return {
      message: (warning: Pointer, file: Pointer, line: number, column: number, key: Pointer, detail: Pointer): void => {
        const [name, path] = [this.text(warning), normalize(this.text(file))];
        this.told.messages.push({
          warning: name,
          file: path,
          line,
          column,
          key: this.text(key),
          detail: this.text(detail),
        });
      },
      preset: (pointer: Pointer): Pointer => {
        const path = normalize(this.text(pointer));
        const text = this.subject?.project.files.get(path);
        note(this.told.presets, path);
        return text === undefined ? 0 : this.copy(new TextEncoder().encode(text));
      },
      volume: (pointer: Pointer, list: Pointer): Pointer => {
        const numbers = new Uint32Array(this.wasm.memory.buffer, list >>> 0, 8);
        const name = { path: normalize(this.text(pointer)), hint: numbers.join() };
        const volume = this.subject?.volumes.get(volumeKey(name));
        if (!volume && !this.told.missingVolumes.map(volumeKey).includes(volumeKey(name)))
          this.told.missingVolumes.push(name);
        if (volume) numbers.set([...(volume.layout ?? [0, 0, 0, 0, 0]), volume.bytes.length]);
        return volume ? this.copy(volume.bytes) : 0;
      },
      info: (
        width: number,
        height: number,
        depth: number,
        channels: number,
        format: Pointer,
        tiling: number,
        content: Pointer,
      ): void => {
        const tile = [1, 2, 4].map((bit) => (tiling & bit) !== 0);
        const info: Info = {
          size: [width, height, depth],
          channels,
          format: this.text(format),
          tile,
          content: this.text(content) as Info["content"],
        };
        this.told.info = info;
      },
      bytes: (path: Pointer, bytes: Pointer, size: number): void => {
        this.told.files.unshift({ path: this.text(path), bytes: this.at(bytes).slice(0, size >>> 0) });
      },
    };
  }

  /** The memory from a pointer on. A pointer past 2 GiB arrives as a negative number. */
  private at(pointer: Pointer): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.wasm.memory.buffer, pointer >>> 0);
  }

  private text(pointer: Pointer): string {
    const bytes = this.at(pointer);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** With a zero after it, until releaseAll(). */
  private copy(bytes: Uint8Array): Pointer {
    const pointer = this.wasm.allocate(bytes.length + 1);
    if (!pointer) throw new Error("out of memory");
    this.allocated.push(pointer);
    this.at(pointer).set(bytes);
    this.at(pointer)[bytes.length] = 0;
    return pointer;
  }

  /** NULL for "". */
  private string(text: string): Pointer {
    return text ? this.copy(new TextEncoder().encode(text)) : 0;
  }

  private releaseAll(): void {
    for (const pointer of this.allocated.splice(0)) this.wasm.release(pointer);
  }
}
