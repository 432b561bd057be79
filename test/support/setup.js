import { vi } from 'vitest';

// Helpers clean up when the file that loaded them ends, so each file loads its own. The package stays loaded.
vi.resetModules();
