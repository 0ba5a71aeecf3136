export const exitCodes = { pass: 0, fail: 1, wrongInput: 2, inconclusive: 3 } as const;
