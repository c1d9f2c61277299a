/** A checksum of the site's files. */
declare const VERSION: string;
/** The site's files, from its folder, each with its digest or "". */
declare const FILES: Record<string, string>;
