import { catalogue } from '../../catalogue.js';

const PER_PAGE = 12;

export function getServerSideProps({ params }) {
  const page = Number(params.page);
  const all = catalogue().map(({ slug, name, price }) => ({ slug, name, price }));
  const products = all.slice((page - 1) * PER_PAGE, page * PER_PAGE);
  if (products.length === 0) return { notFound: true };
  return { props: { products, next: page * PER_PAGE < all.length ? `/shop/${page + 1}` : null } };
}

export default function Shop({ products, next }) {
  return (
    <main>
      <title>Furniture</title>
      <h1>Furniture</h1>
      <ul>
        {products.map(({ slug, name, price }) => (
          <li key={slug} className="card">
            <a href={`/product/${slug}`}>{name}</a> <span className="price">${price.toFixed(2)}</span>
          </li>
        ))}
      </ul>
      {next && (
        <a rel="next" href={next}>
          Next
        </a>
      )}
    </main>
  );
}
