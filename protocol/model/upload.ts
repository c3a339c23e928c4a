// An upload's call only describes its files. Their bytes stay with the client until the extension has found the target,
// and are then fetched piece by piece for that one document.
import * as z from 'zod';

export const MAX_UPLOAD_FILES = 100;
/** Of all the files of one call. */
export const MAX_UPLOAD_MEGABYTES = 50;

/** A file as a page gets it. The client reads it, so its path reaches neither the host nor the browser. */
export const uploadFileSchema = z.object({
  /** Names its bytes, for as long as the call lasts. */
  key: z.string(),
  name: z.string(),
  type: z.string(),
  lastModified: z.number(),
  size: z.int(),
});
export type UploadFile = z.infer<typeof uploadFileSchema>;

/** In base64, a piece fits into one message from a client and one native packet. */
export const PIECE_BYTES = 720_000;

/** The piece that starts at the byte `at`. */
export const filePieceSchema = z.object({ key: z.string(), at: z.int().min(0) });
export type FilePiece = z.infer<typeof filePieceSchema>;

/** Gives a piece in base64. */
export type ReadFilePiece = (piece: FilePiece) => Promise<string>;
