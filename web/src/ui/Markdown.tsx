import "./Markdown.css";

/** `html` must come from the backend's renderer, which escapes all of an agent's own markup, quotes included. */
export function Markdown({ html }: { html: string }) {
  const adapted = html
    .replaceAll('<a href="', '<a target="_blank" rel="noreferrer" href="')
    // The content security policy refuses inline styles.
    .replaceAll(' style="text-align:', ' data-align="');
  return <div class="markdown" dir="auto" dangerouslySetInnerHTML={{ __html: adapted }} />;
}
