import { call } from "./call";

const PIECE_BYTES = 4 << 20;

export function readBase64(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Hands a file to the upload that has been begun, in pieces, since it may not fit in memory. */
export async function upload(file: Blob) {
  for (let start = 0; start < file.size; start += PIECE_BYTES) {
    await call("add_to_upload", { base64: await readBase64(file.slice(start, start + PIECE_BYTES)) });
  }
}
