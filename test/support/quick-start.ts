// Every test file runs this first. Node reads these certificates at each start, which can take five times as long as
// the rest of it, and tests start it thousands of times. This process has read them, so it can still download.
export const CERTIFICATES = {
  NODE_EXTRA_CA_CERTS: (process.env.SAVED_CA_CERTS ??= process.env.NODE_EXTRA_CA_CERTS ?? ""),
};
delete process.env.NODE_EXTRA_CA_CERTS;
