import type { SuiteTable } from "$lib/bindings";
import { call } from "$lib/call";
import { upload } from "$lib/files";

export const SUITE_FILES = ".txt,.md,.csv,.tsv,.xlsx,.xls,.ods,.jsonl,.ndjson,.json";

export async function readSuiteFile(file: File): Promise<SuiteTable> {
  await call("begin_suite_file", { name: file.name, bytes: file.size });
  await upload(file);
  return { ...(await call("read_suite_file", { name: file.name })), final_line: true };
}
