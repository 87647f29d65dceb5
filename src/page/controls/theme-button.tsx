import { useState } from 'preact/hooks';

/** The page follows the system until this is pressed: a projector often needs the other theme. */
export function ThemeButton() {
  const [chosen, setChosen] = useState<string>();
  const current = chosen ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
  const other = current === 'dark' ? 'light' : 'dark';
  function switchTheme() {
    document.documentElement.style.colorScheme = other;
    setChosen(other);
  }
  return (
    <button class="quiet" onClick={switchTheme}>
      {other === 'dark' ? 'Dark' : 'Light'} theme
    </button>
  );
}
