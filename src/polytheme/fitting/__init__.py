"""Find themes: draw a sample, cluster it, name the clusters, and code every row."""
