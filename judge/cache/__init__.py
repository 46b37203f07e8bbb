"""Files kept between commands, by digest: builds, test data and unpacked packages."""
