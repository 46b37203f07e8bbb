"""The contest site and the Contest API. It shows and takes requests; it computes no mark and decides no visibility."""
