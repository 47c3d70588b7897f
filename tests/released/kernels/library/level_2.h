constant int level_2 = 2;
