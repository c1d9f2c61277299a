/** A checksum of the site's files. */
declare const VERSION: string;
/** The site's files, from its folder. */
declare const FILES: string[];
