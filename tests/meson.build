subdir('scan')
subdir('block_scan')
subdir('device_scan')
subdir('framework')
