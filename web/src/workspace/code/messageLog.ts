const messagesIn = (text: string): string[] => text.match(/^### Message \d+/gm) ?? [];

/** Whether a draft of a TODO.md was filed in between. Each session numbers its own messages. */
export function gainsMessage(before: string, after: string): boolean {
  const spare = new Map<string, number>();
  for (const heading of messagesIn(before)) spare.set(heading, (spare.get(heading) ?? 0) + 1);
  for (const heading of messagesIn(after)) spare.set(heading, (spare.get(heading) ?? 0) - 1);
  return [...spare.values()].some((count) => count < 0);
}
