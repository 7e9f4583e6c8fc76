/** A catalog string whose `backticked` parts are commands. Not for the words of users or agents. */
export function Phrase({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}
