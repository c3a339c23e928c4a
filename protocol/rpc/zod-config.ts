import * as z from 'zod';

// zod would compile each schema. Extensions may not evaluate strings, and a command ends before that pays off.
// Import this before any schema is made.
z.config({ jitless: true });
