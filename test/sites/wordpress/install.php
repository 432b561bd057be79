<?php
// Installs a blog, with the posts that are given as JSON.
mysqli_connect('localhost', 'wordpress', '', '', 0, getenv('WP_FOLDER') . '/db.sock')->query('CREATE DATABASE wordpress');
define('WP_INSTALLING', true);
define('WP_DEFAULT_THEME', $argv[1]);
require __DIR__ . '/boot.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

$author = wp_install('Field notes', 'editor', 'editor@example.com', true)['user_id'];
update_option('show_avatars', false);
$wp_rewrite->set_permalink_structure('/%year%/%monthnum%/%postname%/');
delete_option('rewrite_rules');
wp_delete_post(1, true);
foreach (json_decode($argv[2]) as $post) {
  wp_insert_post([
    'post_title' => $post->title,
    'post_name' => $post->slug,
    'post_date' => str_replace('T', ' ', $post->date),
    'post_content' => "<p>{$post->text}</p>",
    'post_category' => [wp_create_category($post->category)],
    'post_author' => $author,
    'post_status' => 'publish',
  ]);
}
