"""The auditory periphery: filterbank, cochleagram, resynthesis and GFCC."""
