import * as z from 'zod';

// Extensions may not evaluate strings, and zod would try to. Import this before any schema is made.
z.config({ jitless: true });
