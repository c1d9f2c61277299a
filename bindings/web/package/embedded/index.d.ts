// bindings/web/build writes the module that this describes.

/** The source of worker.js. */
export const WORKER: string;
/** Each file of the package, in Base64. */
export const FILES: Record<string, () => Promise<{ default: string }>>;
