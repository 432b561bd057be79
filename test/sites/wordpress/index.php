<?php
define('WP_USE_THEMES', true);
require __DIR__ . '/boot.php';
wp();
require ABSPATH . WPINC . '/template-loader.php';
