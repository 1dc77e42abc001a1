// What the page asks of the engine, and what it gets back. All of it passes to and from a worker.
import type { VolumeData } from "#page/voxels.js";
import type { Project } from "../document/project.ts";

export interface Message {
  /** The warning's name, or "" for an error. */
  warning: string;
  file: string;
  /** From 1, or 0 if it is not known. Columns count characters. */
  line: number;
  column: number;
  key: string;
  detail: string;
}

export interface Info {
  size: number[];
  /** That are baked. The format may store more. */
  channels: number;
  format: string;
  tile: boolean[];
  content: VolumeData["content"];
}

/** What a `file` field asks for. The hint is the numbers of its `input` key, since those decide how a file is read. */
export interface VolumeName {
  path: string;
  hint: string;
}

export interface SourceVolume extends VolumeName {
  /** The members of an nb_volume_layout. Without them, the bytes are a KTX2 file. */
  layout?: number[];
  bytes: Uint8Array;
}

export interface Subject {
  project: Project;
  /** What `file` fields may read, by volumeKey(). */
  volumes: ReadonlyMap<string, SourceVolume>;
  /** The key path of one field, or "" for the whole preset. */
  field: string;
}

/** How much of a subject to bake. Where that is less than all of it, the volume is baked at a smaller size. */
export interface Allowance {
  voxels: number;
  side: number;
  /** Asks for the one slice at this time, from 0 to 1, unless the voxels allow the whole volume. */
  phase?: number;
}

export interface Report {
  messages: Message[];
  /** Of the whole preset at its own size, if it is valid. */
  info: Info | undefined;
  /** The presets that were asked for, the root first, and the volumes for which a grey stood in. */
  presets: string[];
  missingVolumes: VolumeName[];
}

export interface Baked {
  data: VolumeData;
  raw: Uint8Array<ArrayBuffer>;
  bytes: Uint8Array;
  /** Whether it is only the slice that was asked for. */
  isSlice: boolean;
  /** What the engine had to go through, and the time that it took. */
  voxels: number;
  milliseconds: number;
}

export interface WrittenFile {
  path: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Jobs {
  bake(subject: Subject, allowance: Allowance): Report & { baked: Baked | undefined };
  /** `output` is an entry of `outputs`, as JSON. */
  write(subject: Subject, output: string): Report & { files: WrittenFile[] };
  /** Those of the output options `keys` that the container of `path` has. */
  optionsOf(path: string, keys: string[]): string[];
}

export type Request = { [Name in keyof Jobs]: { job: Name; args: Parameters<Jobs[Name]> } }[keyof Jobs];
export type Reply = { progress: number } | { result: ReturnType<Jobs[keyof Jobs]> } | { failure: string };

export const NO_HINT = "0,0,0,0,0,0,0,0";
export const volumeKey = ({ path, hint }: VolumeName): string => `${hint} ${path}`;
export const isError = (message: Message): boolean => message.warning === "";
export const voxelsOf = ([width, height, depth]: number[]): number => width * height * depth;

/** As the command line prints it. */
export function describeMessage({ warning, file, line, column, key, detail }: Message): string {
  const place = line ? `${file}:${line}:${column}` : file;
  return [place, key, detail].filter(Boolean).join(": ") + (warning && ` [${warning}]`);
}
