// Otherwise it takes the repository for its workspace.
export default { turbopack: { root: import.meta.dirname } };
