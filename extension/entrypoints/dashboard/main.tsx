import '../../../protocol/rpc/zod-config.ts';
import { render } from 'preact';
import '../../ui/theme.css';
import '../../ui/dashboard/styles/base.css';
import '../../ui/dashboard/styles/controls.css';
import '../../ui/dashboard/styles/badges.css';
import '../../ui/dashboard/styles/messages.css';
import '../../ui/dashboard/styles/sessions.css';
import '../../ui/dashboard/styles/timeline.css';
import '../../ui/dashboard/styles/step-view.css';
import { Dashboard } from '../../ui/dashboard/dashboard.tsx';

render(<Dashboard />, document.body);
