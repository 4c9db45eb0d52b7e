export const pythonSteps: [name: string, run: () => boolean][] = [];
