import { render } from 'preact';
import { App } from './app.tsx';
import { followLinksInPlace } from './lib/router.ts';
import './styles/index.css';

followLinksInPlace();
render(<App />, document.getElementById('app')!);
