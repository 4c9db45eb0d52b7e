/** A record past either of these becomes one `oversized` row. */
export const MAX_RECORD_BYTES = 16 << 20;
export const MAX_DEPTH = 256;

/** How much of an oversized record is kept to show. */
export const PREVIEW_BYTES = 4096;

/** An agent, run or type is cut to this many characters. */
export const MAX_NAME_LENGTH = 256;

/** Distinct agents, runs or types that are counted. Filters are exact beyond it. */
export const MAX_DISTINCT = 500_000;

export const MAX_DECODED_BYTES = 8e9;
export const MAX_CACHE_BYTES = 2e9;
export const MAX_COPY_BYTES = 10e6;
export const MAX_PAGE_ROWS = 10_000;
export const MAX_MERGED_LOGS = 5000;
export const MAX_TIMELINE_EVENTS = 200_000;
/** Bars, marks, phases and the ends of handoffs together. */
export const MAX_TIMELINE_SHAPES = 20_000;
