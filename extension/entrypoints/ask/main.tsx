import '../../../protocol/rpc/zod-config.ts';
import '../../ui/theme.css';
import '../../ui/ask/ask.css';
import { render } from 'preact';
import { Ask } from '../../ui/ask/ask.tsx';

render(<Ask />, document.body);
