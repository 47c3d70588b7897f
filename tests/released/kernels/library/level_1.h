constant int level_1 = 1;
