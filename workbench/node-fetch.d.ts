// The page takes its types from the server's source, which is written against Node's fetch.
interface RequestInit {
  duplex?: 'half';
}
