import { render } from 'preact';

render(<h1>aks-emulator</h1>, document.body);
