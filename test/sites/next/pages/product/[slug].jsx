import { catalogue } from '../../catalogue.js';

export function getServerSideProps({ params }) {
  const product = catalogue().find(({ slug }) => slug === params.slug);
  return product ? { props: { product } } : { notFound: true };
}

// The variants are only in the embedded data.
export default function Product({ product }) {
  return (
    <main>
      <title>{product.name}</title>
      <h1>{product.name}</h1>
      <p className="price">${product.price.toFixed(2)}</p>
      <a href="/shop/1">All furniture</a>
    </main>
  );
}
