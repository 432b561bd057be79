<?php
// Loads Debian's WordPress with the test's own settings, since its wp-config.php reads them only from /etc.
define('ABSPATH', '/usr/share/wordpress/');
define('DB_HOST', 'localhost:' . getenv('WP_FOLDER') . '/db.sock');
define('DB_NAME', 'wordpress');
define('DB_USER', 'wordpress');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', getenv('WP_ORIGIN'));
define('WP_SITEURL', WP_HOME);
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
$_SERVER['HTTP_HOST'] = substr(WP_HOME, strlen('http://'));

// It sends no request and no mail.
$wp_filter['pre_http_request'][10][] = ['function' => fn () => new WP_Error('offline'), 'accepted_args' => 0];
function wp_mail() {}

require ABSPATH . 'wp-settings.php';
